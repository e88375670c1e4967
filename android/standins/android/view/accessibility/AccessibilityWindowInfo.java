package android.view.accessibility;

import android.graphics.Rect;

public class AccessibilityWindowInfo {
    public static final int TYPE_INPUT_METHOD = 2;

    private final int type;
    private final AccessibilityNodeInfo root;

    public AccessibilityWindowInfo(int type, AccessibilityNodeInfo root) { this.type = type; this.root = root; }
    public int getType() { return type; }
    public AccessibilityNodeInfo getRoot() { return root; }
    public void getBoundsInScreen(Rect bounds) { root.getBoundsInScreen(bounds); }
}
