"""Works a tuner, or any parameter panel, as a person would."""

from playwright.sync_api import expect


def drag(root, name, share):
    """Take a slider by its handle, and let go at this share of its length."""
    row = root.locator(f'.wb-parameter[data-name="{name}"]').first
    row.locator(".noUi-handle").hover()
    track, mouse = row.locator(".noUi-base").bounding_box(), root.page.mouse
    mouse.down()
    mouse.move(track["x"] + share * track["width"], track["y"], steps=5)
    mouse.up()


def type_in(field, text):
    field.fill(text)
    field.press("Enter")


def chart(root, key):
    return root.locator(f'.wb-chart[data-key="{key}"]')


def expect_settled(root, setting):
    """The variant in the controls reads `setting`, and all its games are in the charts."""
    expect(root.locator('.wb-variant [aria-current="true"]')).to_contain_text(setting)
    expect(root).to_have_attribute("data-phase", "done")
    expect(root.locator(".wb-badge:not(:empty)")).to_have_count(0)
