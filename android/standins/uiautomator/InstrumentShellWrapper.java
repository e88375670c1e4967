package uiautomator;

import android.app.Instrumentation;
import android.content.Context;

public class InstrumentShellWrapper extends Instrumentation {
    public static InstrumentShellWrapper getInstance() { return new InstrumentShellWrapper(); }
    public Context getContext() { return new Context(); }
    public void setCompressedLayoutHierarchy(boolean compressed) {}
}
