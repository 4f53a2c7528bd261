import gc
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QSettings

from gui.dialogs import asking

from ..helpers import IRIS
from .driver import Driver


@pytest.fixture
def user(monkeypatch):
    """Answers the file dialogs and questions, which would otherwise wait for a person."""
    user = SimpleNamespace(paths=[], answer=asking.Answer.Discard, questions=[])
    monkeypatch.setattr(
        asking, "_chosen", lambda dialog: dialog.deleteLater() or [user.paths.pop(0)]
    )
    monkeypatch.setattr(
        asking, "ask", lambda _, text, *__: user.questions.append(text) or user.answer
    )
    return user


@pytest.fixture
def app(qtbot, user, tmp_path_factory):
    QSettings.setPath(
        QSettings.Format.IniFormat,
        QSettings.Scope.UserScope,
        str(tmp_path_factory.mktemp("settings")),
    )
    gc.disable()  # as in the program: a collection on a worker thread could destroy Qt objects
    driver = Driver()
    yield driver
    driver.close()
    gc.collect()
    gc.enable()


@pytest.fixture
def iris(app):
    app.drop(IRIS)
    return app
