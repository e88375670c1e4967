package android.view.accessibility;

import java.util.Arrays;
import java.util.List;

/** A toast. */
public class AccessibilityEvent {
    public static final int TYPE_NOTIFICATION_STATE_CHANGED = 64;

    private final CharSequence text;

    public AccessibilityEvent(CharSequence text) { this.text = text; }
    public int getEventType() { return TYPE_NOTIFICATION_STATE_CHANGED; }
    public CharSequence getClassName() { return "android.widget.Toast$TN"; }
    public List<CharSequence> getText() { return Arrays.asList(text); }
}
