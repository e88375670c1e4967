package androidx.test.uiautomator;

import android.app.Instrumentation;
import android.app.UiAutomation;

public class UiDevice {
    public static UiDevice getInstance(Instrumentation instrumentation) { return new UiDevice(); }
    public UiAutomation getUiAutomation() { return UiAutomation.ONLY; }
    public int getDisplayWidth() { return 400; }
    public int getDisplayHeight() { return 800; }
}
