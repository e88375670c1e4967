package dev.tapwright;

import android.app.UiAutomation;
import android.content.Intent;
import android.content.pm.PackageManager;
import android.content.pm.ResolveInfo;
import androidx.test.uiautomator.UiDevice;
import com.wetest.uia2.stub.AutomatorServiceImpl;
import fi.iki.elonen.NanoHTTPD;
import fi.iki.elonen.NanoHTTPD.IHTTPSession;
import fi.iki.elonen.NanoHTTPD.Response;
import fi.iki.elonen.NanoHTTPD.Response.Status;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Arrays;
import uiautomator.InstrumentShellWrapper;

/**
 * What the host may ask. The path is a call's name and its numbers, as in /tap/120/640/40/1.
 * The stock routes are left out: they write every request, typed text included, to logcat.
 */
final class Calls {
    private static final int BETWEEN_TAPS = 60; // milliseconds; Android wants 40 to 300 in a double tap

    private final AutomatorServiceImpl stock;
    private final UiDevice device = UiDevice.getInstance(InstrumentShellWrapper.getInstance());
    private final Events events = new Events();

    Calls(AutomatorServiceImpl stock) {
        this.stock = stock;
        device.getUiAutomation().setOnAccessibilityEventListener(events);
    }

    Response answer(IHTTPSession request) throws Exception {
        String[] path = request.getUri().split("/");
        int[] n = new int[path.length - 2];
        for (int i = 0; i < n.length; i++) n[i] = Integer.parseInt(path[i + 2]);
        if (request.getMethod() == NanoHTTPD.Method.POST) events.forgetToast();
        switch (path[1]) {
            case "screen": return screen();
            case "change": return done(events.await(n[0], n[1]));
            case "picture": return text(Status.OK, stock.takeScreenshot(1f, n[0]));
            case "apps": return apps();
            case "begin": return done(true);
            case "tap": return done(tap(n[0], n[1], n[2], n[3]));
            case "stroke": return done(stock.swipePoints(Arrays.copyOfRange(n, 1, n.length), n[0]));
            case "key": return done(stock.pressKeyCode(n[0]));
            case "fill": return done(Fields.fill(fresh(), n[0], n[1], body(request)));
            default: return text(Status.NOT_FOUND, "");
        }
    }

    private Response screen() throws Exception {
        int revision = events.revision(); // before the tree, so that no change falls between the two
        Tree tree = new Tree(fresh(), device.getDisplayWidth(), device.getDisplayHeight());
        Response response = text(Status.OK, tree.xml());
        response.addHeader("Revision", String.valueOf(revision));
        response.addHeader("Awake", String.valueOf(stock.isScreenOn()));
        response.addHeader("Keyboard", tree.keyboard());
        response.addHeader("Toast", URLEncoder.encode(events.toast(), "UTF-8"));
        return response;
    }

    private UiAutomation fresh() {
        // Setting the service's flags empties Android's cache of nodes, which can hold the previous screen.
        InstrumentShellWrapper.getInstance().setCompressedLayoutHierarchy(false);
        return device.getUiAutomation();
    }

    private boolean tap(int x, int y, int milliseconds, int count) throws InterruptedException {
        boolean taken = stock.click(x, y, milliseconds);
        for (int i = 1; i < count && taken; i++) {
            Thread.sleep(BETWEEN_TAPS);
            taken = stock.click(x, y, milliseconds);
        }
        return taken;
    }

    private static Response apps() {
        PackageManager packages = InstrumentShellWrapper.getInstance().getContext().getPackageManager();
        Intent launchable = new Intent(Intent.ACTION_MAIN).addCategory(Intent.CATEGORY_LAUNCHER);
        StringBuilder lines = new StringBuilder();
        for (ResolveInfo app : packages.queryIntentActivities(launchable, 0)) {
            lines.append(app.activityInfo.packageName).append('/').append(app.activityInfo.name).append(' ');
            lines.append(app.loadLabel(packages).toString().replace('\n', ' ')).append('\n');
        }
        return text(Status.OK, lines.toString());
    }

    /** NanoHTTPD's own reader would put a long body in a file. */
    private static String body(IHTTPSession request) throws IOException {
        byte[] bytes = new byte[Integer.parseInt(request.getHeaders().get("content-length"))];
        new DataInputStream(request.getInputStream()).readFully(bytes);
        return new String(bytes, "UTF-8");
    }

    private static Response done(boolean taken) {
        return text(Status.OK, String.valueOf(taken));
    }

    static Response text(Status status, String body) {
        return NanoHTTPD.newFixedLengthResponse(status, "text/plain; charset=UTF-8", body);
    }
}
