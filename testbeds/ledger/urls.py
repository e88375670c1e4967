from django.contrib import admin
from django.urls import path

from testbeds.ledger.models import Entry

admin.site.register(Entry, list_display=("name", "amount"), list_per_page=1000)

urlpatterns = [path("admin/", admin.site.urls)]
