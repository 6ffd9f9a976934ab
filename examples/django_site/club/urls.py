from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from club import views

urlpatterns = [
    path("", views.lobby, name="lobby"),
    path("games/<int:game_id>/", views.table, name="table"),
    path("games/<int:game_id>/act", views.act, name="act"),
    path("join/", views.join, name="join"),
    path("login/", LoginView.as_view(template_name="club/login.html"), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
]
