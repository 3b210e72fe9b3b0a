from earlybell.settings.section import Section


class Forecasts(Section):
    pass
