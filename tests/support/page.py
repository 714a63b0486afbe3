"""The page of `vgprof export --format=html`, as a reader uses it."""

from pathlib import Path

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By

from .commands import vgprof


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, source, *options, address=""):
        vgprof("export", "-o", "page.html", *options, *source.files)
        self.follow(address)

    def follow(self, address):
        """Loads the page afresh, with `address` after the #."""
        self.browser.get("about:blank")
        self.browser.get(f"{Path('page.html').absolute().as_uri()}#{address}")

    def reopen_in_frame(self, style):
        """A frame can be narrower than a window, and have a colour scheme of its own."""
        frame = f"<iframe src=page.html style='border: 0; height: 800px; {style}'></iframe>"
        Path("frame.html").write_text(f"<!DOCTYPE html>{frame}")
        self.browser.get(Path("frame.html").absolute().as_uri())
        self.browser.switch_to.frame(0)

    def script(self, text, *arguments):
        return self.browser.execute_script(text, *arguments)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.script(script, selector)

    def text(self, selector):
        return self.texts(selector)[0]

    def with_text(self, selector, text):
        script = """return [...document.querySelectorAll(arguments[0])]
            .find((element) => element.textContent === arguments[1])"""
        return self.script(script, selector, text)

    def press(self, text, within="body"):
        self.with_text(f"{within} button", text).click()

    def keys(self, *keys):
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def back(self):
        script = "addEventListener('popstate', () => arguments[0](), {once: true}); history.back()"
        self.browser.execute_async_script(script)

    def focused(self):
        return self.script("return document.activeElement.textContent")

    def box(self, name):
        return self.with_text(".frame", name)

    def classes(self, element):
        return self.script("return [...arguments[0].classList]", element)

    def share(self, name):
        """How much of the graph's width the first box of that name takes."""
        return self.box(name).rect["width"] / self.find("#flame").rect["width"]

    def is_in_sight(self, element):
        script = """const { left, top, width, height } = arguments[0].getBoundingClientRect();
            return arguments[0].contains(
                document.elementFromPoint(left + width / 2, top + height / 2))"""
        return self.script(script, element)

    def tip(self, element):
        self.script("arguments[0].scrollIntoView({block: 'nearest'})", element)
        ActionChains(self.browser, duration=0).move_to_element(element).perform()
        return "\n".join(self.texts("#tip div"))

    def cells(self, table, field="textContent"):
        script = """return [...document.querySelector(arguments[0]).rows]
            .map((row) => [...row.cells].map((cell) => cell[arguments[1]]))"""
        return self.script(script, table, field)

    def rows(self, table="#table", field="textContent"):
        """{name: {column: that field of the cell}}, in order."""
        header, *rows = self.cells(table)
        fields = self.cells(table, field)[1:]
        return {row[0]: dict(zip(header, values)) for row, values in zip(rows, fields)}

    def costs(self, table, column):
        """{name: the exact figure in that column}"""
        titles = {name: row.get(column) for name, row in self.rows(table, "title").items()}
        return {name: int(t.split()[0].replace(",", "")) for name, t in titles.items() if t}

    def lines(self):
        """The selection's lines: {number: (the exact inclusive cost, the text)}."""
        rows = zip(self.cells("#lines"), self.cells("#lines", "title"))
        return {
            int(texts[-2]): (int((titles[-3] or "0").split()[0].replace(",", "")), texts[-1])
            for texts, titles in rows
            if len(texts) > 2 and texts[-2].isdigit()
        }
