"""Reading a screen as she would: its text, its links and its forms."""

from decimal import Decimal

import lxml.html


class Screen:
    def __init__(self, site, address, response=None):
        """Follows a form's answer to where it leads."""
        response = response or site.ask(address)
        while response.status == 303:
            response = site.ask(address := response.getheader("location"))
        self.site, self.address, self.status = site, address, response.status
        self.page = lxml.html.fromstring(response.text)

    def all(self, path):
        return self.page.xpath(path)

    def text(self, id=None):
        (part,) = self.all(f"//*[@id='{id}']" if id else "//body")
        return " ".join(part.text_content().split())

    def figures(self, path):
        return [Decimal(each.text_content().replace(",", "")) for each in self.all(path)]

    @property
    def blockers(self):
        return self.all("//*[@data-blocker]/@data-blocker")

    def open(self, path):
        return Screen(self.site, self.all(f"{path}/@href")[0].partition("#")[0])

    def follow(self, words):
        return self.open(f"//main//a[contains(., '{words}')]")

    def send(self, path, **changes):
        """With what the form holds, as a browser does. None leaves a box unticked."""
        form = self.all(f"//form[{path}]")[0]
        values = dict(form.form_values()) | changes
        sent = {name: value for name, value in values.items() if value is not None}
        return Screen(self.site, form.action, self.site.ask(form.action, sent))

    def pages(self, name):
        screen = self
        yield screen
        while screen.all(following := f"//a[@data-next='{name}']"):
            yield (screen := screen.open(following))
