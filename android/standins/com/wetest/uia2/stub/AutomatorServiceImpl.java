package com.wetest.uia2.stub;

import android.app.UiAutomation;
import android.view.accessibility.AccessibilityEvent;
import java.util.Arrays;

/** Shows each input as a toast, where a test can read it. */
public class AutomatorServiceImpl {
    public boolean isScreenOn() { return true; }
    public String takeScreenshot(float scale, int quality) { return null; }
    public boolean click(int x, int y, long milliseconds) { return toast("click", x, y, milliseconds); }
    public boolean swipePoints(int[] points, int steps) { return toast("swipe", Arrays.toString(points), steps); }

    public boolean pressKeyCode(int code) {
        if (code < 0) throw new SecurityException("Injecting input events requires INJECT_EVENTS permission");
        return toast("key", code);
    }

    private static boolean toast(Object... words) {
        UiAutomation.ONLY.listener.onAccessibilityEvent(new AccessibilityEvent(Arrays.toString(words)));
        return true;
    }
}
