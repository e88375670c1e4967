"""Android phones and emulators, over adb, with nothing installed on them."""
