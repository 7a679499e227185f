"""PDF files as another library reads them."""

import pypdfium2

MM = 25.4 / 72


def pages_of(path):
    return list(pypdfium2.PdfDocument(path.read_bytes()))


def text_of(page):
    return " ".join(page.get_textpage().get_text_range().split())


def all_text(path):
    return " ".join(map(text_of, pages_of(path)))


def size_of(page):
    return tuple(round(side * MM, 1) for side in page.get_size())


def boxes_of(page):
    """Each drawn path as left, top, width and height, in millimetres."""
    paths = page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_PATH])
    bounds = (path.get_bounds() for path in paths)
    height = page.get_height()
    return [(x0 * MM, (height - y1) * MM, (x1 - x0) * MM, (y1 - y0) * MM) for x0, y0, x1, y1 in bounds]


def centres_of(page, width, height):
    """Of the paths of that size, give or take the thickness of a line."""
    fitting = (it for it in boxes_of(page) if abs(it[2] - width) < 0.3 and abs(it[3] - height) < 0.3)
    return sorted({(round(left + across / 2, 1), round(top + down / 2, 1)) for left, top, across, down in fitting})


def fonts_are_embedded(page):
    texts = page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_TEXT])
    return all(pypdfium2.raw.FPDFFont_GetIsEmbedded(pypdfium2.raw.FPDFTextObj_GetFont(it.raw)) == 1 for it in texts)


def images_on(page):
    """Their sizes in pixels."""
    return [image.get_px_size() for image in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])]
