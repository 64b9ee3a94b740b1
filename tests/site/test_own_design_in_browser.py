"""Chapter 16 over two days in the browser, where its versions are kept in the browser's storage."""

from cardgames.designs import model_source
from lab import Lab


def work_until_stopped(page, stage, stops_at):
    """Type in a program, and run the notebook from the top as far as the check that it fails."""
    lab = Lab(page)
    program = lab.go_to("Here is a full deck") - 2
    lab.fill_in({program: model_source("Go Fish", "snapshots", stage)})
    last = lab.go_to(f'check("new_game", part={stops_at})')
    page.evaluate("() => { window.jupyterapp.commands.execute('notebook:run-all-cells') }")
    cell = f"window.jupyterapp.shell.currentWidget.model.cells.get({last}).toJSON()"
    page.wait_for_function(f"() => {cell}.outputs.some(each => each.output_type === 'error')")
    return lab


def test_a_change_is_measured_against_yesterdays_version(open_page, address):
    page = open_page(f"{address}/lite/lab/index.html?path=16_your_own_design.ipynb")
    work_until_stopped(page, "plain", stops_at=3).command("docmanager:save")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    lab = work_until_stopped(page, "twos", stops_at=4)
    outputs = lab.cells()[lab.go_to('check("new_game", part=3)')]["outputs"]
    said = "".join("".join(output.get("text", "")) for output in outputs)
    assert "YOURS\nExisting code touched: 4 lines, in Position, Position.after, new_game." in said
