"""The chart and the stepper in a real JupyterLab, in a real browser."""

from types import SimpleNamespace

import nbformat
import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from drivers import notebook_of, run_cell, wait_for

HOSTILE = "<img src=x onerror=alert(1)></script>$x^2$"

SETUP = """
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.watermarklab.*;

Trace replay(String key) {
    var readings = List.of(
        new SensorReading(key, 1, 20),
        new SensorReading(key, 13, 21),
        new SensorReading(key, 4, 19));
    return Replay.of(readings).run(stream -> stream
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<SensorReading>forBoundedOutOfOrderness(Duration.ofSeconds(2))
                .withTimestampAssigner((reading, previous) -> reading.getTimestamp() * 1000L))
        .keyBy(SensorReading::getId)
        .window(TumblingEventTimeWindows.of(Duration.ofSeconds(10)))
        .minBy("temperature"));
}
Trace trace = replay("sensor_1");
Trace hostile = replay("HOSTILE");
trace
""".replace("HOSTILE", HOSTILE)

HOSTILE_VIEWS = [
    "hostile",
    "hostile.stepper()",
    "hostile.explainRecord(3)",
    "hostile.explainWindow(0)",
    "hostile.diagnose()",
]


def find(element, selector):
    return element.find_elements(By.CSS_SELECTOR, selector)


def output(cell):
    cell.parent.execute_script("arguments[0].scrollIntoView()", cell)
    return wait_for(lambda: find(cell, ".jp-RenderedHTML > div"))[0]


def player(cell):
    return wait_for(lambda: find(output(cell), "[data-player]"))[0]


def press(cell, label):
    player(cell).find_element(By.XPATH, f".//button[.='{label}']").click()


def assert_shows_one_chart(view):
    [image] = find(view, "img")
    assert wait_for(lambda: image.get_property("naturalWidth")) > 500
    assert image.is_displayed()
    assert image.get_attribute("alt")


@pytest.fixture(scope="module")
def live(jupyterlab, browser):
    """A notebook whose cells have just been run, with the same stepper twice."""
    # Tall enough for JupyterLab to keep every cell on the page.
    browser.set_window_size(1280, 6000)
    notebook = notebook_of(SETUP, "trace.stepper()", "trace.stepper()", *HOSTILE_VIEWS, "")
    cells = jupyterlab.open(browser, "live.ipynb", notebook)
    for cell in cells[:-1]:
        run_cell(cell)
    return SimpleNamespace(chart=cells[0], first=cells[1], second=cells[2], hostile=cells[3:-1])


def test_a_trace_shows_its_chart(live):
    assert_shows_one_chart(output(live.chart))


def test_the_buttons_move_one_stepper_and_uncover_its_chart(live):
    assert_shows_one_chart(output(live.first))
    [mask] = find(output(live.first), "[data-mask]")
    covered = mask.size["width"]
    assert "Step 1 of 10" in player(live.first).text

    for label in ["Next"] * 6 + ["Back"]:
        press(live.first, label)

    assert "Step 6 of 10" in player(live.first).text
    assert "The watermark rises to 10.999 s" in player(live.first).text
    assert "maxTimestamp = 13000 (13 s)" in player(live.first).text
    assert 0 < mask.size["width"] < covered
    assert "Step 1 of 10" in player(live.second).text
    assert "10.999 s" not in player(live.second).text


def test_the_keyboard_steps_and_sets_off_none_of_jupyterlabs_commands(live, browser):
    notebook = "return jupyterapp.shell.currentWidget.content.widgets.map(cell => cell.model.type)"
    cells = browser.execute_script(notebook)
    stepper = player(live.first)
    stepper.send_keys(Keys.HOME, Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
    assert "Step 2 of 10" in stepper.text
    assert [b.text.strip() for b in find(stepper, "b") if b.is_displayed()] == [
        "maxTimestamp = 1000 (1 s)",
        "sensor_1 [0 s, 10 s): record 1",
    ]
    # In command mode these would add a cell, cut one, and turn one into Markdown.
    stepper.send_keys("b", "b", "x", "m", Keys.END)
    assert "Step 10 of 10" in stepper.text
    assert browser.execute_script(notebook) == cells


def test_the_slider_and_play(live):
    stepper = player(live.first)
    stepper.send_keys(Keys.HOME)
    find(stepper, "input")[0].click()
    assert "Step 5 of 10" in stepper.text or "Step 6 of 10" in stepper.text
    stepper.send_keys(Keys.END, Keys.LEFT)
    press(live.first, "Play")
    wait_for(lambda: "Step 10 of 10" in stepper.text)
    assert "Pause" not in stepper.text


def test_running_the_cell_again_gives_one_fresh_stepper(live):
    press(live.second, "Next")
    run_cell(live.second)
    assert len(find(output(live.second), "[data-player]")) == 1
    assert "Step 1 of 10" in player(live.second).text


def test_a_hostile_key_stays_text_in_every_view(live):
    chart, stepper, *sentences = live.hostile
    assert_shows_one_chart(output(chart))
    assert_shows_one_chart(output(stepper))
    press(stepper, "Next")
    for view in [player(stepper), *map(output, sentences)]:
        assert HOSTILE in view.text
        assert not find(view, "img[src=x], mjx-container")


def test_a_stored_untrusted_notebook_has_the_chart_and_the_table(live, jupyterlab, browser):
    stored = browser.execute_script("return jupyterapp.shell.currentWidget.model.toJSON()")
    notebook = notebook_of("trace", "hostile.stepper()")
    notebook.cells[0].outputs = nbformat.from_dict(stored["cells"][0]["outputs"])
    notebook.cells[1].outputs = nbformat.from_dict(stored["cells"][4]["outputs"])
    browser.switch_to.new_window("tab")
    try:
        chart, stepper = jupyterlab.open(browser, "stored.ipynb", notebook)
        assert_shows_one_chart(output(chart))
        assert_shows_one_chart(output(stepper))
        assert not find(output(stepper), "script, [data-player]")
        rows = find(output(stepper), "tbody tr")
        assert len(rows) == 10
        assert "Record 1 gets the timestamp 1 s and joins window " + HOSTILE in rows[1].text
    finally:
        browser.close()
        browser.switch_to.window(browser.window_handles[0])
