import shutil

import pytest
from playwright.sync_api import sync_playwright

BAGS = [
    "You lost my suitcase in Oslo, awful",
    "Still no suitcase after three days. Lost and ignored, terrible",
    "Lost suitcase again, horrible way to start a holiday",
    "My suitcase is lost and nobody cares, disgusting",
    "Worst trip ever, suitcase lost with my medicine inside",
    "So angry: suitcase lost before the wedding",
]
LOUNGE = [
    "The lounge coffee is wonderful",
    "Lovely lounge, great coffee, quiet corners",
    "Best coffee I have had in any lounge",
    "Enjoying excellent coffee in the lounge right now",
]
STRAY = ["Does platform nine exist?"]


@pytest.fixture
def bags():
    return list(BAGS)


@pytest.fixture
def posts():
    """Rows 0 to 3 praise the lounge, 4 to 9 complain of lost bags, and 10 is about neither."""
    return LOUNGE + BAGS + STRAY


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
