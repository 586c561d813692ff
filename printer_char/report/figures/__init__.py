"""The report's figures. Their keys are those of its JSON.

Signed differences are measured minus reference, and tonals are on the device's scale.
"""
