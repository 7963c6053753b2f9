import uuid

import django.db.models.deletion
import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Installation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("folder_id", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("seen", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("format_version", models.PositiveSmallIntegerField(default=1)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("started", models.DateTimeField(null=True)),
                ("finished", models.DateTimeField(null=True)),
                ("input_names", models.JSONField(default=list)),
                ("stored_options", models.JSONField()),
                ("stored_models", models.JSONField()),
                ("stored_summary", models.JSONField(default=dict)),
                ("first_skipped", models.JSONField(default=list)),
                ("track_refusal", models.TextField(blank=True)),
            ],
            options={
                "indexes": [models.Index(fields=["status", "finished"], name="jobs_by_status")],
            },
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("batch", models.PositiveIntegerField()),
                ("start", models.PositiveBigIntegerField()),
                ("stop", models.PositiveBigIntegerField()),
                ("done", models.BooleanField(default=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("claimed_until", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("stored_summary", models.JSONField(default=dict)),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="chunks", to="webserver.job"
                    ),
                ),
            ],
            options={
                "ordering": ("number", "id"),
                "indexes": [
                    models.Index(condition=models.Q(("done", False)), fields=["number", "id"], name="chunks_to_do"),
                    models.Index(condition=models.Q(("done", False)), fields=["id"], name="chunks_to_do_by_age"),
                ],
            },
        ),
    ]
