package android.app;

import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.Arrays;
import java.util.List;

/** A screen with one field, above a keyboard. */
public class UiAutomation {
    public static final UiAutomation ONLY = new UiAutomation();

    public interface OnAccessibilityEventListener {
        void onAccessibilityEvent(AccessibilityEvent event);
    }

    public OnAccessibilityEventListener listener;
    private final AccessibilityNodeInfo root = new AccessibilityNodeInfo(
            "android.widget.FrameLayout", 0, 900, new AccessibilityNodeInfo("android.widget.EditText", 100, 160));

    public void setOnAccessibilityEventListener(OnAccessibilityEventListener listener) { this.listener = listener; }
    public AccessibilityNodeInfo getRootInActiveWindow() { return root; }

    public List<AccessibilityWindowInfo> getWindows() {
        return Arrays.asList(
                new AccessibilityWindowInfo(2, new AccessibilityNodeInfo("android.widget.Button", 500, 800)),
                new AccessibilityWindowInfo(1, root));
    }
}
