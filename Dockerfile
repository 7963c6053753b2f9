FROM python:3.11-slim-bookworm

ENV PYTHONUNBUFFERED=1 \
    PIP_NO_CACHE_DIR=1 \
    PIP_DISABLE_PIP_VERSION_CHECK=1 \
    FOURMC_DATA_DIR=/data

COPY requirements.txt /src/
RUN pip install --requirement /src/requirements.txt
COPY . /src/
RUN pip install --no-deps /src

# A fixed id, since every container and any further host must share the data folder as one user.
# A new named volume takes its owner and mode from /data.
RUN useradd --uid 10001 --user-group --create-home fourmc \
    && install --directory --owner fourmc --group fourmc --mode 700 /data
USER 10001
WORKDIR /home/fourmc

# Compiles the kernels into the user's cache. A different CPU compiles them again when the container starts.
RUN python -c "from predictor.warmup import warm_up; warm_up()"

EXPOSE 8000
CMD ["fourmc", "serve", "--host", "0.0.0.0", "--port", "8000"]
