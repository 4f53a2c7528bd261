"""What was loaded, the settings, and the list of everything that was done to the data."""

import re
from collections.abc import Callable
from functools import partial
from textwrap import shorten

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea

from engine.base.notes import Note, Remedy
from engine.base.phrases import counted
from engine.project.editing import with_class, with_companion

from ..state.workspace import Workspace
from ..widgets.controls import (
    as_tooltip,
    button,
    choice,
    column,
    emptied,
    holding,
    label,
    offer,
    row,
    show_choice,
)
from .settings_form import SettingsForm

WIDTH = 272
MOST_NOTES = 40
FOLDED_LETTERS, WORTH_FOLDING = 110, 70  # a long list of names must not push the next note away


def breakable(text: str) -> str:
    """Lets a long name without spaces wrap: after its punctuation, or else anywhere."""

    def broken(word: re.Match[str]) -> str:
        return "\u200b".join(re.findall(r"[^-_.]{1,20}[-_.]?|.", word[0]))

    return re.sub(r"\S{27,}", broken, " ".join(text.split()))


class Sidebar(QScrollArea):
    importing = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.name, self.summary = label(style="title", wraps=True), label(style="muted", wraps=True)
        self.classes = choice(
            "Class", "The annotation that says which class each sample is in", {}, self._set_class
        )
        self._class_row = holding(line := row(label("Class"), self.classes))
        line.setStretch(1, 1)
        self.settings = SettingsForm(workspace)
        self.doubts, self.notes = column(), column(gap=7)
        options = button(
            "Import options…", "See and change how the file was read", self.importing.emit, "link"
        )
        parts = (
            self.name,
            self.summary,
            options,
            self._class_row,
            self.doubts,
            6,
            self.settings,
            6,
            label("What was done", "heading"),
            self.notes,
            None,
        )
        self.setWidget(holding(column(*parts, margins=[4, 2, 8, 2])))
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedWidth(WIDTH)
        self._shown: object = None
        workspace.changed.connect(self._sync)

    def _sync(self) -> None:
        analysis = self.workspace.analysis
        if not analysis:
            return
        project, dataset, result = analysis.project, analysis.dataset, analysis.result
        shown = (
            result.model,
            result.flipped,
            dataset,
            project.new,
            project.test,
            project.supplementary,
        )
        if shown == self._shown:
            return
        self._shown = shown
        self.name.setText(breakable(dataset.name[:80]))
        self.name.setToolTip(as_tooltip(str(dataset.source or "")))
        (n, p), shape = result.prepared.shape, dataset.image_shape
        if shape:
            summary = (
                f"{counted(n, 'colour image' if len(shape) == 3 else 'image')} of {shape[0]} × "
                f"{shape[1]} pixels"
            )
        elif dataset.axis is not None:
            summary = f"{counted(n, 'spectrum', 'spectra')} of {counted(p, 'point')}"
        else:
            summary = f"{counted(n, 'sample')} × {counted(p, 'variable')}"
        self.summary.setText(summary)
        groupings = {
            a.name: a.name for a in dataset.annotations if a.is_grouping or a.name == dataset.label
        }
        offer(self.classes, {None: "None"} | groupings)
        show_choice(self.classes, dataset.label)
        self._class_row.setVisible(bool(groupings))
        emptied(self.doubts)
        emptied(self.notes)
        # Warnings first, so that a flood of notes cannot hide them.
        notes = sorted([*analysis.advice, *result.notes], key=lambda note: note.kind != "warning")
        for note in notes[:MOST_NOTES]:
            self._add(note, self.workspace.follow)
        if rest := len(notes[MOST_NOTES:]):
            self.notes.addWidget(label(f"The report lists {rest:,} more.", "caption"))
        for note in analysis.new_notes[:MOST_NOTES]:
            self._add(note, self._follow_for_new)
        if test := project.test:
            self._add(
                Note(f"{test.name} is the test set.", remedies=(Remedy("Remove it"),)),
                partial(self._forget, "test"),
            )

    def _add(self, note: Note, follow: Callable[[Remedy], None]) -> None:
        if note.kind == "question":  # asked above the plots
            return
        warns = note.kind == "warning"
        short = shorten(note.text, FOLDED_LETTERS, placeholder="…")
        folds = len(note.text) > FOLDED_LETTERS + WORTH_FOLDING
        text = label(breakable(short if folds else note.text), "note", wraps=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = column(text, gap=1, margins=[8, 6] if warns else [0])
        if folds:
            more = button("More", note.text, lambda: text.setText(breakable(note.text)), "link")
            more.clicked.connect(more.hide)
            layout.addWidget(more)
        for remedy in note.remedies:
            layout.addWidget(button(remedy.title, note.text, partial(follow, remedy), "link"))
        (self.doubts if warns else self.notes).addWidget(
            holding(layout, QFrame(), "doubt" if warns else "")
        )

    def _follow_for_new(self, remedy: Remedy) -> None:
        if remedy.refit:
            self.workspace.follow(remedy)
        else:
            self._forget("new", remedy)

    def _forget(self, part: str, _: Remedy) -> None:
        self.workspace.edit(
            "removal", lambda project, progress: with_companion(project, part, None, progress)
        )

    def _set_class(self, name: str | None) -> None:
        self.workspace.edit("class", lambda project, _: with_class(project, name))
