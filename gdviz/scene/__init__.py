"""Scenes, and what they are drawn with: the page, its pens, the theme, text and pacing."""
