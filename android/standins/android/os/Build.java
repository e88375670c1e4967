package android.os;

public class Build {
    public static class VERSION {
        public static final int SDK_INT = Integer.parseInt("35"); // not a constant, which javac would inline
    }
}
