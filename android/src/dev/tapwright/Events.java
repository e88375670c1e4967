package dev.tapwright;

import android.app.UiAutomation;
import android.view.accessibility.AccessibilityEvent;

/** Counts what Android reports about the screen, and remembers the last toast. */
final class Events implements UiAutomation.OnAccessibilityEventListener {
    private static final long TOAST_NANOSECONDS = 4_000_000_000L; // a long one shows for 3.5 s

    private int revision;
    private String toast = "";
    private long toastedAt;

    @Override
    public synchronized void onAccessibilityEvent(AccessibilityEvent event) {
        if (event.getEventType() == AccessibilityEvent.TYPE_NOTIFICATION_STATE_CHANGED
                && String.valueOf(event.getClassName()).startsWith("android.widget.Toast")) {
            toast = "";
            for (CharSequence part : event.getText()) toast += part + " ";
            toastedAt = System.nanoTime();
        }
        revision++;
        notifyAll();
    }

    synchronized int revision() {
        return revision;
    }

    synchronized boolean await(int seen, int milliseconds) throws InterruptedException {
        if (revision == seen && milliseconds > 0) wait(milliseconds);
        return revision != seen;
    }

    synchronized String toast() {
        return System.nanoTime() - toastedAt < TOAST_NANOSECONDS ? toast.trim() : "";
    }

    synchronized void forgetToast() {
        toast = "";
    }
}
