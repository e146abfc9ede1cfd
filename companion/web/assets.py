"""The style sheet, type and art that pages share. All come from packages and packs, and none from outside."""

from base64 import b64encode
from io import BytesIO

from fontpkg_atkinson_hyperlegible import ROOT
from PIL.Image import Image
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


def asset_routes() -> list[BaseRoute]:
    return [
        Route("/art/{code}.svg", _art),
        Mount("/type", StaticFiles(directory=ROOT / "files")),
        Mount("/shared", StaticFiles(packages=[("companion.web", "static")])),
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


def as_data_url(image: Image) -> str:
    png = BytesIO()
    image.save(png, "PNG")
    return f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
