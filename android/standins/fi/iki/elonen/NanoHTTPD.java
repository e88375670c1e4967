package fi.iki.elonen;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** For javac alone. The tests run the real one, out of uiautomator2's jar. */
public abstract class NanoHTTPD {
    public enum Method { POST }

    public interface IHTTPSession {
        Map<String, String> getHeaders();
        InputStream getInputStream();
        Method getMethod();
        String getUri();
    }

    public static class Response {
        public interface IStatus {}
        public enum Status implements IStatus { OK, UNAUTHORIZED, FORBIDDEN, NOT_FOUND, INTERNAL_ERROR }

        public native void addHeader(String name, String value);
        public native void closeConnection(boolean close);
    }

    public NanoHTTPD(String host, int port) {}
    public static native Response newFixedLengthResponse(Response.IStatus status, String type, String body);
    public native void start() throws IOException;
    public final native int getListeningPort();
    public native Response serve(IHTTPSession request);
}
