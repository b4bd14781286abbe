"""Tests of genaitrace-google-genai."""
