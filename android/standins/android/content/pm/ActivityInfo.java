package android.content.pm;

public class ActivityInfo {
    public String packageName = "org.example.notes", name = "org.example.notes.Main";
}
