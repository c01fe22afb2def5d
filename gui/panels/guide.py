"""The line above a picture that says what to do next, or what is wrong."""

from typing import NamedTuple

from PySide6.QtWidgets import QSizePolicy, QWidget

from ..widgets import describe_control, plain_label, plain_tip, plain_title, push_button, row, set_role
from .placeholder import Offer


class Advice(NamedTuple):
    text: str
    role: str = ""
    offer: Offer | None = None
    other_offer: Offer | None = None


class GuideLine(QWidget):
    """Its height is fixed, so that the picture never shifts under the pointer."""

    def __init__(self) -> None:
        super().__init__()
        self.advice = Advice("")
        self.label = plain_label(wrap=True)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.button = push_button("", lambda: self.advice.offer and self.advice.offer[1]())
        self.other_button = push_button("", lambda: self.advice.other_offer and self.advice.other_offer[1]())
        for button in (self.button, self.other_button):
            describe_control(button, "Next step")
            button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        row(self.label, self.button, self.other_button, into=self)
        self.setContentsMargins(10, 0, 6, 0)
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 6)
        self.say(self.advice)

    def say(self, advice: Advice) -> None:
        self.advice = advice
        self.label.setText(advice.text)
        self.label.setToolTip(plain_tip(advice.text))
        set_role(self.label, advice.role)
        for button, offer in ((self.button, advice.offer), (self.other_button, advice.other_offer)):
            if offer:
                button.setText(plain_title(offer[0]))
                describe_control(button, offer[0])
            button.setVisible(offer is not None)
