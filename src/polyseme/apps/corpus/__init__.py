"""Tagging a folder of files. One process reads and writes; workers only turn chunks into bytes."""
