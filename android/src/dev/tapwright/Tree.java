package dev.tapwright;

import android.app.UiAutomation;
import android.graphics.Rect;
import android.os.Build;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.ArrayList;
import java.util.List;

/** The screen in uiautomator's XML. The stock dump turns an emoji into ".." and stops at a depth of 50. */
final class Tree {
    private static final int DEEPEST = 250; // a faulty app can make a cycle, and libxml2 refuses 256

    private final UiAutomation automation;
    private final int width, height;
    private final StringBuilder out = new StringBuilder();

    Tree(UiAutomation automation, int width, int height) {
        this.automation = automation;
        this.width = width;
        this.height = height;
    }

    /** Of every window but the keyboard, topmost first. */
    static List<AccessibilityNodeInfo> roots(UiAutomation automation) {
        List<AccessibilityNodeInfo> roots = new ArrayList<>();
        for (AccessibilityWindowInfo window : automation.getWindows()) {
            AccessibilityNodeInfo root = isKeyboard(window) ? null : window.getRoot();
            if (root != null) roots.add(root);
        }
        AccessibilityNodeInfo active = automation.getRootInActiveWindow(); // the list of windows can lag
        if (active != null && !roots.contains(active)) roots.add(0, active);
        return roots;
    }

    /** The bounds within which the keyboard takes touches, or nothing if it is down. */
    String keyboard() {
        for (AccessibilityWindowInfo window : automation.getWindows()) {
            Rect bounds = new Rect();
            window.getBoundsInScreen(bounds);
            if (isKeyboard(window)) return bounds.toShortString();
        }
        return "";
    }

    String xml() {
        out.append("<hierarchy width=\"" + width + "\" height=\"" + height + "\">");
        List<AccessibilityNodeInfo> roots = roots(automation);
        for (int i = roots.size() - 1; i >= 0; i--) write(roots.get(i), 0);
        return out.append("</hierarchy>").toString();
    }

    private static boolean isKeyboard(AccessibilityWindowInfo window) {
        return window.getType() == AccessibilityWindowInfo.TYPE_INPUT_METHOD;
    }

    private void write(AccessibilityNodeInfo node, int depth) {
        Rect bounds = new Rect();
        node.getBoundsInScreen(bounds);
        bounds.intersect(0, 0, width, height);
        AccessibilityNodeInfo.RangeInfo range = node.getRangeInfo();
        out.append("<node");
        attribute("text", range == null ? node.getText() : Float.valueOf(range.getCurrent()));
        attribute("resource-id", node.getViewIdResourceName());
        attribute("class", node.getClassName());
        attribute("package", node.getPackageName());
        attribute("content-desc", node.getContentDescription());
        attribute("hint", node.getHintText());
        attribute("showing-hint", node.isShowingHintText());
        attribute("error", node.getError());
        attribute("content-invalid", node.isContentInvalid());
        attribute("heading", Build.VERSION.SDK_INT >= 28 && node.isHeading());
        attribute("checkable", node.isCheckable());
        attribute("checked", node.isChecked());
        attribute("clickable", node.isClickable());
        attribute("long-clickable", node.isLongClickable());
        attribute("enabled", node.isEnabled());
        attribute("focusable", node.isFocusable());
        attribute("focused", node.isFocused());
        attribute("scrollable", node.isScrollable());
        attribute("password", node.isPassword());
        attribute("selected", node.isSelected());
        attribute("drawing-order", node.getDrawingOrder());
        attribute("bounds", bounds.toShortString());
        out.append('>');
        for (int i = 0; i < node.getChildCount() && depth < DEEPEST; i++) {
            AccessibilityNodeInfo child = node.getChild(i);
            if (child != null && child.isVisibleToUser()) write(child, depth + 1);
        }
        out.append("</node>");
    }

    private void attribute(String name, Object value) {
        String text = value == null ? "" : value.toString();
        out.append(' ').append(name).append("=\"");
        for (int i = 0, c; i < text.length(); i += Character.charCount(c)) {
            c = text.codePointAt(i);
            if ("\"&<\t\n\r".indexOf(c) >= 0) out.append("&#").append(c).append(';');
            else if (c < ' ' || (c >= 0xD800 && c <= 0xDFFF) || c == 0xFFFE || c == 0xFFFF) out.append('.');
            else out.appendCodePoint(c);
        }
        out.append('"');
    }
}
