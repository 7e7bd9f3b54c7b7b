"""The pipeline, the recipe of each method, and the results and explanations that they give."""
