from msgspec.structs import replace

from core.project.layers import GRU, Conv1D, MaxPooling1D, Positions, Transformer
from tests.core.engine.projects import stacked
from tests.gui.test_inside import paint_every_part


def test_a_writer_is_built_from_the_palette_and_its_fixes(app):
    app.open("towns-invent")
    app.click("add-layer")
    for kind in ("LSTM", "BatchNormalization"):
        app.click(f"add-{kind}")
        app.click("fix")
    added = {layer.kind: layer for layer in app.document.project.layers}
    assert added["LSTM"].return_sequences and "LayerNormalization" in added
    assert not app.all("fix")
    tokens, vectors = (cell.tensor for cell in app.find("diagram").drawn.cells[:2])
    assert tokens.height() == vectors.height() and tokens.width() < vectors.width()


def test_inside_paints_every_part_of_a_network_for_a_series(app):
    app.open("sunspots")
    layers = Conv1D(filters=4), MaxPooling1D(), Positions(), Transformer(), GRU(units=4)
    empty = replace(app.document.project, layers=())
    app.document.edit(stacked(empty, *layers, empty.task.output_layer()), "layers")
    app.settle()
    app.tab("inside")
    app.train()
    assert app.state == "finished"
    paint_every_part(app)
