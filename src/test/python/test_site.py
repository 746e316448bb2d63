"""./lab site, and its pages in a browser as narrow as a phone."""

import subprocess
from urllib.parse import unquote

import nbformat
import pytest
from nbformat import v4
from selenium.webdriver.common.by import By

from checkout import EXERCISES, ROOT, lessons
from drivers import wait_for

PHONE_WIDTH = 360


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([ROOT / "lab", "site", folder], check=True)
    return folder


@pytest.fixture
def visit(site, browser, tmp_path):
    """Opens a page in a frame, since Firefox's window cannot be made as narrow as a phone."""

    def open_page(page):
        frame = tmp_path / "phone.html"
        frame.write_text(f'<iframe width="{PHONE_WIDTH}" height="740" src="{page.as_uri()}">')
        browser.get(frame.as_uri())
        browser.switch_to.frame(0)
        assert browser.execute_script("return innerWidth") == PHONE_WIDTH

    return open_page


def test_every_page_fits_a_phone_needs_no_network_and_has_working_links(site, browser, visit):
    pages = sorted(site.rglob("*.html"))
    assert len(pages) == len(lessons()) + len(list(ROOT.glob("docs/*.md"))) + 2
    links = set()
    for page in pages:
        visit(page)
        width, loaded, linked = browser.execute_script(
            """
            const all = selector => [...document.querySelectorAll(selector)];
            return [document.documentElement.scrollWidth,
                    all("[src], link").map(element => element.src ?? element.href),
                    all("a:not([href^='http'])").map(link => link.href)];
            """
        )
        assert width <= PHONE_WIDTH, page.name
        assert [url for url in loaded if not url.startswith(("data:", site.as_uri()))] == []
        links.update(linked)
    for link in links:
        path, _, anchor = unquote(link.removeprefix(f"{site.as_uri()}/")).partition("#")
        assert (site / path).is_file(), link
        assert not anchor or f'id="{anchor}"' in (site / path).read_text(), link


def test_the_menu_leads_to_a_lesson_whose_stepper_works(site, browser, visit):
    visit(site / "index.html")
    browser.find_element(By.TAG_NAME, "summary").click()
    browser.find_element(By.PARTIAL_LINK_TEXT, "2. ").click()
    player = wait_for(lambda: browser.find_elements(By.CSS_SELECTOR, "[data-player]"))[0]
    assert "Step 1 of" in player.text
    player.find_element(By.XPATH, ".//button[.='Next']").click()
    assert "Step 2 of" in player.text
    chart = browser.find_element(By.CSS_SELECTOR, ".output img")
    assert chart.size["width"] >= 600, "a smaller chart cannot be read"


def test_stored_views_are_unchanged_and_no_solution_is_published(site):
    for lesson in lessons():
        page = (site / "notebooks" / f"{lesson.stem}.html").read_text()
        for cell in nbformat.read(lesson, as_version=4).cells:
            for output in cell.get("outputs", []):
                assert output.get("data", {}).get("text/html", "") in page
    assert not [file for file in site.rglob("*") if file.parent.name in (EXERCISES.name, "my-work")]


def test_it_replaces_its_own_files_only_and_refuses_a_lesson_with_an_answer(lab):
    site = lab.home / "site"
    (lab.root / "README.md").write_text("# Home\n[secret](notebooks/exercises/03-a.md)")
    (lab.root / "notebooks/exercises").mkdir()
    (lab.root / "notebooks/exercises/03-a.md").write_text("## Solution")
    lab.publish(v4.new_code_cell('"<b>"', outputs=[v4.new_output("stream", text="<b>")]))
    assert "holds other files" in lab.run("site", lab.root, status=1)
    lab.run("site", "site")
    assert "<pre>&lt;b&gt;</pre>" in (site / "notebooks/03-bounds.html").read_text()
    assert "<p>secret</p>" in (site / "index.html").read_text()

    (site / "CNAME").touch()
    lab.original = lab.original.rename(lab.original.with_name("03-new.ipynb"))
    lab.run("site", "site")
    files = sorted(file.name for file in site.rglob("[!.]*") if file.is_file())
    assert files == ["03-new.html", "CNAME", "index.html", "site.css"]

    right = v4.new_output("stream", text="Right: 03-a")
    lab.publish(v4.new_code_cell('Exercise.named("03-a").check(6)', outputs=[right]))
    assert "no site was built" in lab.run("site", "site", status=1)
