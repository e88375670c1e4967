package android.view.accessibility;

import android.graphics.Rect;
import android.os.Bundle;

public class AccessibilityNodeInfo {
    public static final int ACTION_FOCUS = 0x1, ACTION_CLICK = 0x10, ACTION_SET_TEXT = 0x200000;
    public static final String ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE = "ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE";

    public static class RangeInfo {
        public float getCurrent() { return 0; }
    }

    private final String widget;
    private final int top, bottom;
    private final AccessibilityNodeInfo[] children;
    private CharSequence text = "";
    private boolean focused;

    public AccessibilityNodeInfo(String widget, int top, int bottom, AccessibilityNodeInfo... children) {
        this.widget = widget;
        this.top = top;
        this.bottom = bottom;
        this.children = children;
    }

    public boolean performAction(int action) { return focused = true; }

    public boolean performAction(int action, Bundle arguments) {
        text = arguments.values.get(ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE);
        return true;
    }

    public void getBoundsInScreen(Rect bounds) { bounds.set(0, top, 400, bottom); }
    public int getChildCount() { return children.length; }
    public AccessibilityNodeInfo getChild(int index) { return children[index]; }
    public CharSequence getClassName() { return widget; }
    public CharSequence getPackageName() { return "org.example.notes"; }
    public CharSequence getText() { return isShowingHintText() ? getHintText() : text; }
    public CharSequence getHintText() { return isEditable() ? "Note" : null; }
    public CharSequence getContentDescription() { return null; }
    public CharSequence getError() { return null; }
    public String getViewIdResourceName() { return null; }
    public RangeInfo getRangeInfo() { return null; }
    public int getDrawingOrder() { return 0; }
    public boolean isEditable() { return widget.endsWith("EditText"); }
    public boolean isShowingHintText() { return isEditable() && text.length() == 0; }
    public boolean isClickable() { return children.length == 0; }
    public boolean isFocusable() { return isClickable(); }
    public boolean isFocused() { return focused; }
    public boolean isEnabled() { return true; }
    public boolean isVisibleToUser() { return true; }
    public boolean isContentInvalid() { return false; }
    public boolean isHeading() { return false; }
    public boolean isCheckable() { return false; }
    public boolean isChecked() { return false; }
    public boolean isLongClickable() { return false; }
    public boolean isScrollable() { return false; }
    public boolean isPassword() { return false; }
    public boolean isSelected() { return false; }
}
