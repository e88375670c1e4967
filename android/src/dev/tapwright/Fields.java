package dev.tapwright;

import android.app.UiAutomation;
import android.graphics.Rect;
import android.os.Bundle;
import android.view.accessibility.AccessibilityNodeInfo;

/** Puts text in a field as an accessibility service does: with no keyboard, clipboard or key press. */
final class Fields {
    static boolean fill(UiAutomation automation, int x, int y, String text) {
        for (AccessibilityNodeInfo root : Tree.roots(automation)) {
            AccessibilityNodeInfo field = at(root, x, y);
            if (field == null) continue;
            if (!field.isFocused() && !field.performAction(AccessibilityNodeInfo.ACTION_FOCUS)) {
                field.performAction(AccessibilityNodeInfo.ACTION_CLICK);
            }
            Bundle arguments = new Bundle();
            arguments.putCharSequence(AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE, text);
            return field.performAction(AccessibilityNodeInfo.ACTION_SET_TEXT, arguments);
        }
        return false;
    }

    /** The topmost editable node at a point. */
    private static AccessibilityNodeInfo at(AccessibilityNodeInfo node, int x, int y) {
        if (node == null || !node.isVisibleToUser()) return null;
        for (int i = node.getChildCount() - 1; i >= 0; i--) {
            AccessibilityNodeInfo found = at(node.getChild(i), x, y);
            if (found != null) return found;
        }
        Rect bounds = new Rect();
        node.getBoundsInScreen(bounds);
        return node.isEditable() && bounds.contains(x, y) ? node : null;
    }
}
