"""A server extension: /continue/NOTEBOOK opens a notebook at the cell that was run last.

JupyterLab scrolls to the cell that follows a # in its address. The address that the server prints
cannot have a #, because the token is put after it.
"""

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado.web import authenticated

import progress
from checkout import ROOT, START_PAGE
from start_page import address


def default_url() -> str:
    """A new learner gets the start page."""
    if position := progress.last_position():
        return f"/continue/{address(position.copy, None, ROOT)}"
    return f"/lab/tree/{address(START_PAGE, None, ROOT)}"


class ContinueHandler(JupyterHandler):
    @authenticated
    def get(self, notebook: str) -> None:
        position = progress.last_position()
        cell_id = position.cell_id if position and position.copy == ROOT / notebook else None
        self.redirect(f"{self.base_url}lab/tree/{address(ROOT / notebook, cell_id, ROOT)}")


def _load_jupyter_server_extension(server: ServerApp) -> None:
    pattern = url_path_join(server.base_url, r"continue/(\w.*)")
    server.web_app.add_handlers(".*", [(pattern, ContinueHandler)])
