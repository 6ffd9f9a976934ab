"""Django knows who is asking. Their `Seat` decides what they may see and do."""

from uuid import uuid4

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import Http404, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

import ludolog
from club.ratings import rated_users
from club.store import get_store

CLOCKS = {"3d/turn": "Three days a bid", "5m+10s": "Five minutes, and ten seconds a bid"}


class NewGame(forms.Form):
    rivals = forms.ModelMultipleChoiceField(None, widget=forms.CheckboxSelectMultiple)
    clock = forms.ChoiceField(choices=CLOCKS)


class Action(forms.Form):
    #: A move's text, `undo` or `leave`.
    do = forms.CharField()
    #: The revision that the page showed, so that a bid cannot land in a later round.
    expect = forms.IntegerField()
    #: New for each page. With `do`, it makes a key by which a double click counts once.
    page = forms.CharField()


def join(request):
    form = UserCreationForm(request.POST or None)
    if form.is_valid():
        login(request, form.save())
        return redirect("lobby")
    return render(request, "club/login.html", {"form": form, "is_joining": True})


@login_required
def lobby(request):
    store, me = get_store(), str(request.user.pk)
    form = NewGame(request.POST or None)
    form.fields["rivals"].queryset = User.objects.exclude(pk=me).order_by("username")
    if form.is_valid():
        users = [request.user, *form.cleaned_data["rivals"]]
        try:
            game = store.create(
                "bazaar",
                players=[user.username[:64] for user in users],
                player_ids=[str(user.pk) for user in users],
                clock=form.cleaned_data["clock"],
            )
            return redirect("table", game.id)
        except ludolog.BadOptions as error:
            form.add_error(None, error.message)
    context = {
        "form": form,
        "my_turn": store.games(awaiting=me),
        "my_games": store.games(player=me, newest_first=True, limit=20),
        "ladder": rated_users().order_by("-rating", "username")[:20],
    }
    return render(request, "club/lobby.html", context)


def seat_for(user, game_id):
    """The user's own seat, or else a spectator's. No view touches the `Game`, which knows all."""
    try:
        game = get_store().game(game_id)
    except ludolog.NotFound as error:
        raise Http404(error.message) from None
    return game.seat_of(str(user.pk)) if str(user.pk) in game.player_ids else game.spectator()


@login_required
def table(request, game_id):
    seat = seat_for(request.user, game_id)
    status = seat.status(labels=True)
    events = seat.events(labels=True)
    out = {forfeit.seat: forfeit.reason for forfeit in status.forfeits}
    players = [
        {
            "name": name,
            "coins": status.scores[number],
            "bid": status.view.bid[number],
            "out": out.get(number),
            "has_won": number in status.winners,
            "is_awaited": number in status.to_act,
            "seconds": status.clocks and seconds_left(status.clocks[number]),
        }
        for number, name in enumerate(status.players)
    ]
    context = {
        "game_id": game_id,
        "status": status,
        "pot": sum(status.view.pot),
        "players": players,
        "is_playing": seat.number not in (None, *out) and not status.is_over,
        "story": [happening.text for event in events for happening in event.happenings],
        "page": uuid4(),
    }
    return render(request, "club/table.html", context)


def seconds_left(clock):
    if clock.deadline is None:
        return max(clock.left, 0)
    return max((clock.deadline - timezone.now()).total_seconds(), 0)


@login_required
@require_POST
def act(request, game_id):
    seat, form = seat_for(request.user, game_id), Action(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest(form.errors.as_text(), content_type="text/plain")
    do, expect, page = (form.cleaned_data[name] for name in ("do", "expect", "page"))
    key = f"{page} {do}"
    try:
        if do == "leave":
            seat.resign(key=key)
        elif do == "undo":
            seat.undo(expect=expect, key=key)
        else:
            seat.play(do, expect=expect, key=key)
    except ludolog.LudologError as error:
        messages.error(request, error.message)
    return redirect("table", game_id)
