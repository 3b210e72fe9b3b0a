from earlybell.settings.section import Section


class Dropout(Section):
    pass
