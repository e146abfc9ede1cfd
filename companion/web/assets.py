"""The style sheet, type and art that pages share. All come from packages and packs, and none from outside."""

from base64 import b64encode

from fontpkg_atkinson_hyperlegible import ROOT
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from companion.contract.pictures import own_picture
from companion.screens.art import svg_file

# A pack's own picture is served as an SVG too, so that no page needs to know the difference.
FRAME = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 72 72">'
    '<image x="3" y="3" width="66" height="66" href="data:image/webp;base64,{}"/></svg>'
)


def static_files(path: str, package: str) -> Mount:
    """Return the route that serves a package's `static` folder."""
    return Mount(path, StaticFiles(packages=[(package, "static")]))


def asset_routes() -> list[BaseRoute]:
    """Return the routes that every page needs."""
    return [
        Route("/art/{code}.svg", _art),
        Mount("/type", StaticFiles(directory=ROOT / "files")),
        static_files("/shared", "companion.web"),
    ]


async def _art(request: Request) -> Response:
    code = request.path_params["code"]
    if own := own_picture(code):
        svg = FRAME.format(b64encode(own).decode()).encode()
    elif file := svg_file(code):
        svg = file.read_bytes()
    else:
        raise HTTPException(404, "There is no such picture.")
    return Response(svg, media_type="image/svg+xml", headers={"Cache-Control": "max-age=86400"})
