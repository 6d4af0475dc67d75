from .banks import BankUpload, Item, ItemBank
from .calibrations import Calibration, ItemCalibration, ItemUse, Offer, Sitting
from .runs import Blueprint, Chain, Form, LengthStudy, Run

__all__ = [
    "BankUpload",
    "Blueprint",
    "Calibration",
    "Chain",
    "Form",
    "Item",
    "ItemBank",
    "ItemCalibration",
    "ItemUse",
    "LengthStudy",
    "Offer",
    "Run",
    "Sitting",
]
