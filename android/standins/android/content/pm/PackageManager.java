package android.content.pm;

import android.content.Intent;
import java.util.Arrays;
import java.util.List;

public class PackageManager {
    public List<ResolveInfo> queryIntentActivities(Intent intent, int flags) {
        return Arrays.asList(new ResolveInfo());
    }
}
