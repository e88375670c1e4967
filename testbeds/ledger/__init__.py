"""The Django project that `testbeds.django_admin` runs, and its one app."""
