from .calibration.calibrate import Calibrated as Calibrated, calibrate as calibrate
from .calibration.curves import (
    Curves as Curves,
    read_curves as read_curves,
    write_curves as write_curves,
)
from .colorimetry.weights import Viewing as Viewing
from .errors import InputError as InputError, TrainingError as TrainingError
from .icc.link import write_link as write_link
from .icc.lut import write_lut as write_lut
from .icc.output_profile import write_icc as write_icc
from .measurements.comparison import Comparison as Comparison, pair_by_recipe as pair_by_recipe
from .measurements.mixtures import Mixture as Mixture
from .measurements.patches import Device as Device, Patches as Patches
from .measurements.reading import read_measurements as read_measurements
from .measurements.splits import (
    Split as Split,
    read_split as read_split,
    split_patches as split_patches,
    write_split as write_split,
)
from .measurements.summary import Summary as Summary, summarize as summarize
from .measurements.writing import write_patches as write_patches
from .model.accuracy import compare as compare, evaluate as evaluate
from .model.bundle import (
    export_result as export_result,
    load_model as load_model,
    save_model as save_model,
    store_result as store_result,
    stored_results as stored_results,
)
from .model.evaluation import write_errors as write_errors
from .model.model import Model as Model, Prediction as Prediction
from .planning.chart.charts import (
    Chart as Chart,
    pick_chart as pick_chart,
    plan_chart as plan_chart,
    read_chart as read_chart,
    write_chart as write_chart,
)
from .planning.chart.designs import design_chart as design_chart
from .planning.study.study import Study as Study, study as study
from .printer.profile import (
    PrinterProfile as PrinterProfile,
    Relation as Relation,
    ResolvedProfile as ResolvedProfile,
    Tolerances as Tolerances,
    TrainingSettings as TrainingSettings,
)
from .printer.profile_file import load_profile as load_profile, load_tolerances as load_tolerances
from .printer.resolving import resolve_profile as resolve_profile
from .references.loading import load_reference as load_reference
from .references.reference import Reference as Reference
from .rendering.gamut import gamut_of as gamut_of
from .report.qa import Report as Report, qa_report as qa_report
from .report.series import Series as Series, qa_series as qa_series
from .report.study_page import study_page as study_page
from .report.writing import write_report as write_report
from .separation.limits import default_ink_limit as default_ink_limit
from .separation.separate import (
    Separation as Separation,
    Separator as Separator,
    separate as separate,
)
from .streaming.convert import convert_image as convert_image
from .streaming.predict import predict_list as predict_list
from .streaming.separate import separate_list as separate_list
from .training.batch import Trained as Trained, train_each as train_each
from .training.export import export_model as export_model
from .training.outcome import outcome_of as outcome_of
from .training.progress import Progress as Progress
from .training.train import train as train
from .training.update import update as update

__version__: str
