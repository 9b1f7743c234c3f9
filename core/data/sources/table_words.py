"""The columns and categories of the built-in tables that have a translation. Latin and islands need none."""

from core.i18n import N_

TABLE_WORDS = {
    # Iris
    N_("sepal_length"),
    N_("sepal_width"),
    N_("petal_length"),
    N_("petal_width"),
    N_("species"),
    # Penguins
    N_("island"),
    N_("bill_length_mm"),
    N_("bill_depth_mm"),
    N_("flipper_length_mm"),
    N_("body_mass_g"),
    N_("sex"),
    N_("female"),
    N_("male"),
    N_("year"),
    N_("Adelie"),
    N_("Chinstrap"),
    N_("Gentoo"),
    # Breast cancer
    N_("clump_thickness"),
    N_("cell_size"),
    N_("cell_shape"),
    N_("marginal_adhesion"),
    N_("epithelial_cell_size"),
    N_("bare_nuclei"),
    N_("bland_chromatin"),
    N_("normal_nucleoli"),
    N_("mitoses"),
    N_("diagnosis"),
    N_("benign"),
    N_("malignant"),
    # Cars
    N_("cylinders"),
    N_("displacement"),
    N_("horsepower"),
    N_("weight"),
    N_("acceleration"),
    N_("model_year"),
    N_("origin"),
    N_("mpg"),
    N_("Europe"),
    N_("Japan"),
    N_("USA"),
    # Coin flips
    N_("length"),
    N_("width"),
    N_("height"),
    N_("age"),
    N_("distance"),
    N_("coin"),
    N_("heads"),
    N_("tails"),
}
