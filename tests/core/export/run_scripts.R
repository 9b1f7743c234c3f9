# Runs lesson.R in each folder that it is given, and leaves there what the script printed and made.

if (requireNamespace("keras3", quietly = TRUE)) {
  library(keras3)
} else {
  Sys.setenv(TF_USE_LEGACY_KERAS = "1")
  library(keras)
  # Stand-ins for the four functions that only keras3 has.
  op_cast <- k_cast
  op_stop_gradient <- k_stop_gradient
  layer_einsum_dense <- function(object, output_shape, ...) {
    create_layer(keras$layers$EinsumDense, object, list(output_shape = as.integer(output_shape), ...))
  }
  # Keras 2 cannot read Keras 3's file, so a small frozen network takes the pretrained one's place.
  load_model <- function(path) {
    stopifnot(file.exists(path))
    x <- layer_input(c(32, 32, 3))
    keras_model(x, x |> layer_global_average_pooling_2d() |> layer_dense(1280)) |> freeze_weights()
  }
}
np <- reticulate::import("numpy")
pdf(NULL)

run <- function() {
  made <- list2env(list(library = function(...) NULL))
  printed <- capture.output(source("lesson.R", local = made, encoding = "UTF-8"))
  writeLines(printed, "printed.txt")
  if (!is.null(made$model)) {
    if (!is.null(made$x_test)) made$outputs <- predict(made$model, head(made$x_test, 8), verbose = 0)
    names <- c("x_train", "y_train", "weights", "curves", "outputs")
    arrays <- lapply(mget(intersect(names, ls(made)), made), as.array)
    do.call(np$savez, c("made.npz", arrays, parameters = count_params(made$model)))
    do.call(np$savez, c("weights.npz", get_weights(made$model)))
  }
}

for (folder in commandArgs(trailingOnly = TRUE)) {
  setwd(folder)
  tryCatch(run(), error = function(error) writeLines(conditionMessage(error), "error.txt"))
}
