"""The template: where it comes from, its catalogue of recipes, and rendering it."""
