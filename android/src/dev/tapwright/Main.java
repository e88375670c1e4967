package dev.tapwright;

import com.genymobile.scrcpy.Workarounds;
import com.wetest.uia2.stub.AutomatorServiceImpl;
import fi.iki.elonen.NanoHTTPD;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.SecureRandom;
import uiautomator.InstrumentShellWrapper;

/** Starts uiautomator2's server on loopback, for the holder of a token that only adb's stream is told. */
public final class Main extends NanoHTTPD {
    private final String token = new BigInteger(160, new SecureRandom()).toString(16);
    private final Calls calls;

    private Main(Calls calls) {
        super("127.0.0.1", 0);
        this.calls = calls;
    }

    public static void main(String[] args) {
        try {
            Workarounds.apply(true, true);
            InstrumentShellWrapper.getInstance().getContext(); // prepares the main looper
            Main server = new Main(new Calls(new AutomatorServiceImpl()));
            server.start();
            System.out.println("listening " + server.getListeningPort() + " " + server.token);
            System.out.flush();
            while (System.in.read() >= 0) {
                // It lives for as long as the stream that started it.
            }
            System.exit(0);
        } catch (Throwable failure) { // left uncaught, it would go to logcat and not to the host
            failure.printStackTrace();
            System.exit(1);
        }
    }

    @Override
    public Response serve(IHTTPSession request) {
        Response response = admits(request) ? attempt(request) : Calls.text(Response.Status.UNAUTHORIZED, "");
        response.closeConnection(true);
        return response;
    }

    private boolean admits(IHTTPSession request) {
        String given = String.valueOf(request.getHeaders().get("authorization"));
        return MessageDigest.isEqual(("Bearer " + token).getBytes(), given.getBytes());
    }

    /** Only a failure's class is reported, because its message may quote what was typed. */
    private Response attempt(IHTTPSession request) {
        try {
            return calls.answer(request);
        } catch (SecurityException denied) {
            return Calls.text(Response.Status.FORBIDDEN, denied.getClass().getName());
        } catch (Exception | LinkageError failure) {
            return Calls.text(Response.Status.INTERNAL_ERROR, failure.getClass().getName());
        }
    }
}
