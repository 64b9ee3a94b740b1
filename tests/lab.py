"""Driving JupyterLab or JupyterLite in a browser, much as a student would."""

_NOTEBOOK = "window.jupyterapp.shell.currentWidget"


class Lab:
    def __init__(self, page):
        self.page = page
        self.wait_for_kernel()

    @classmethod
    def open(cls, page, path):
        """Open a notebook. A dialog would keep it from the front, so that fails at once."""
        show = "path => window.jupyterapp.commands.execute('docmanager:open', {path}).then(() => 0)"
        page.evaluate(show, path)
        is_open = f"{_NOTEBOOK}?.context?.path === path"
        page.wait_for_function(
            f"path => {is_open} || document.querySelector('.jp-Dialog')", arg=path
        )
        dialogs = page.locator(".jp-Dialog").all_inner_texts()
        assert not dialogs, dialogs
        return cls(page)

    def close(self):
        """End the kernel, save, and close the notebook."""
        steps = "await w.sessionContext.shutdown(); await w.context.save(); w.dispose()"
        self.page.evaluate(f"() => (async w => {{ {steps} }})({_NOTEBOOK})")

    def wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"() => {kernel}?.status === 'idle'")

    def command(self, name):
        self.page.evaluate("name => window.jupyterapp.commands.execute(name).then(() => 0)", name)

    def cells(self):
        return self.page.evaluate(f"() => {_NOTEBOOK}.model.toJSON().cells")

    def go_to(self, start):
        at = next(n for n, c in enumerate(self.cells()) if c["source"].startswith(start))
        go = f"at => {{ const n = {_NOTEBOOK}.content; n.deselectAll(); n.activeCellIndex = at;"
        self.page.evaluate(go + " return n.scrollToItem(at, 'center').then(() => 0) }", at)
        return at

    def replace(self, start, source):
        """Type over the cell that starts with `start`, and run it."""
        at = self.go_to(start)
        self.page.locator(".jp-Cell.jp-mod-active .cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        self.command("notebook:run-cell")
        return self.output(at)

    def run(self, start):
        at = self.go_to(start)
        self.command("notebook:run-cell")
        return self.output(at)

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.wait_for_kernel()

    def fill_in(self, sources):
        """Put text into cells by their numbers, without typing it."""
        put = f"{_NOTEBOOK}.model.cells.get(+n).sharedModel.setSource(text)"
        script = f"all => {{ for (const [n, text] of Object.entries(all)) {put} }}"
        self.page.evaluate(script, {str(number): text for number, text in sources.items()})

    def output(self, at):
        self.wait_for_kernel()
        parts = []
        for output in self.cells()[at]["outputs"]:
            parts += [output.get("text", ""), output.get("data", {}).get("text/plain", "")]
            parts += output.get("traceback", [])
        return " ".join(" ".join("".join(part) for part in parts).split())
