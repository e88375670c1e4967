package android.content.pm;

public class ResolveInfo {
    public ActivityInfo activityInfo = new ActivityInfo();

    public CharSequence loadLabel(PackageManager packages) { return "Caf\u00e9 Notes"; }
}
