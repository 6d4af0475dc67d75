from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0002_cache_table'),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name='student',
            name='one_student_an_id',
        ),
        migrations.AddField(
            model_name='student',
            name='email',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='student',
            name='on_roster',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='student',
            name='other_identifiers',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='student',
            name='roster_cells',
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name='student',
            name='identifier',
            field=models.TextField(blank=True),
        ),
    ]
