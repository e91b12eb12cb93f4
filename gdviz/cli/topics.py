"""The help of a command, with its flags grouped by topic."""

import click

# By the names of their settings. A flag that is in no topic goes under the last.
_TOPICS = {
    "Data": "label prediction features classes order test id drop fold folds group encoding column_names",
    "Model and training": "model degree loss l2 optimizer optimizers steps epochs start standardize shuffle params",
    "Comparing": "vary seeds tune",
    "Thresholds": "metric search trials thresholds thresholds_in apply",
    "Picture": "size title subtitle header theme lang panels xlim ylim arrows view camera spin",
    "Time": "frames fps loop seconds pace captions at",
    "Output": "output show max_size out_dir as_json quiet",
    "Other": "",
}


class TopicalCommand(click.Command):
    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        flags = [one for one in self.get_params(context) if isinstance(one, click.Option)]
        records = {one.name: record for one in flags if (record := one.get_help_record(context))}
        for topic, names in _TOPICS.items():
            rows = [records.pop(name) for name in names.split() or list(records) if name in records]
            if rows:
                with formatter.section(topic):
                    formatter.write_dl(rows, col_max=26)


class OrderedGroup(click.Group):
    """Its commands are listed as they were added, which is from the first to try to the last."""

    command_class = TopicalCommand

    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)
